#pragma once

#include "ui/kit/theme/theme.h"

#include <QPushButton>

#include <optional>

namespace scoreline::inline kit {

/// A button whose text has parts in different colours, and which shortens itself when room runs out. Its tool
/// tip then has the whole text.
class Chip : public QPushButton {
    Q_OBJECT

public:
    struct Part {
        QString text;
        Ink colour = Ink::Text;
        Face font = Face::Body;
        bool operator==(const Part&) const = default;
    };

    Chip(const QString& name, const char* look = "");

    void setParts(const QList<Part>& parts, std::optional<Ink> dot = {});
    /// Gives the chip a menu, which `fill` builds anew each time it opens.
    void setMenuBuilder(const std::function<void(QMenu&)>& fill);

    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    [[nodiscard]] int padding() const;

    QList<Part> m_parts;
    std::optional<Ink> m_dot;
};

} // namespace scoreline::inline kit
