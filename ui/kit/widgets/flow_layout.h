#pragma once

#include <QLayout>

namespace scoreline::inline kit {

/// Widgets side by side, wrapping to a new line when the width runs out.
class FlowLayout : public QLayout {
public:
    /// Widgets after a nullptr are right-aligned, as long as everything fits on one line.
    explicit FlowLayout(const QList<QWidget*>& widgets);
    Q_DISABLE_COPY_MOVE(FlowLayout)
    ~FlowLayout() override;

    void addItem(QLayoutItem* item) override { m_items.append(item); }
    [[nodiscard]] int count() const override { return static_cast<int>(m_items.size()); }
    [[nodiscard]] QLayoutItem* itemAt(int index) const override { return m_items.value(index); }
    QLayoutItem* takeAt(int index) override;

    [[nodiscard]] Qt::Orientations expandingDirections() const override { return {}; }
    [[nodiscard]] bool hasHeightForWidth() const override { return true; }
    [[nodiscard]] int heightForWidth(int width) const override;
    [[nodiscard]] QSize sizeHint() const override { return minimumSize(); }
    [[nodiscard]] QSize minimumSize() const override;
    void setGeometry(const QRect& area) override;

private:
    /// Each item's geometry, relative to the margins.
    [[nodiscard]] QList<QRect> placesIn(int width) const;

    QList<QLayoutItem*> m_items;
    std::optional<qsizetype> m_firstAtRight;
};

} // namespace scoreline::inline kit
