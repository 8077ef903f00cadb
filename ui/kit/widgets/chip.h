#pragma once

#include "ui/kit/theme/theme.h"

#include <QPushButton>

#include <optional>

namespace scoreline::inline kit {

/// A button whose text has parts in different colours, and is elided when space runs out. Its tool tip then
/// shows the full text.
class Chip : public QPushButton {
    Q_OBJECT

public:
    struct Part {
        QString text;
        Colour colour = Colour::Text;
        Font font = Font::Body;
        bool operator==(const Part&) const = default;
    };

    Chip(const QString& name, const char* look = "");

    void setParts(const QList<Part>& parts, std::optional<Colour> dot = {});
    /// Gives the chip a menu, which `fill` rebuilds each time it opens.
    void setMenuBuilder(const std::function<void(QMenu&)>& fill);

    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    [[nodiscard]] int padding() const;

    QList<Part> m_parts;
    std::optional<Colour> m_dot;
};

} // namespace scoreline::inline kit
