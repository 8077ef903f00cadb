#include "ui/kit/widgets/accessible_chart.h"

#include <QAccessibleWidget>
#include <QWidget>

namespace scoreline::inline kit {
namespace {

using Describer = std::function<QString()>;

constexpr const char* describerProperty = "pictureDescriber";

class AccessibleChart : public QAccessibleWidget {
public:
    explicit AccessibleChart(QWidget* picture) : QAccessibleWidget(picture, QAccessible::Chart) {}

    [[nodiscard]] QString text(QAccessible::Text kind) const override
    {
        return kind == QAccessible::Description ? widget()->property(describerProperty).value<Describer>()()
                                                : QAccessibleWidget::text(kind);
    }

    // The description replaces the children.
    [[nodiscard]] int childCount() const override { return 0; }
    [[nodiscard]] QAccessibleInterface* child(int /*index*/) const override { return nullptr; }
};

QAccessibleInterface* makeChartInterface(const QString& /*className*/, QObject* object)
{
    return object->property(describerProperty).isValid() ? new AccessibleChart(qobject_cast<QWidget*>(object))
                                                         : nullptr;
}

} // namespace

void presentAsChart(QWidget& widget, std::function<QString()> describe)
{
    QAccessible::installFactory(makeChartInterface); // Qt ignores duplicates.
    widget.setProperty(describerProperty, QVariant::fromValue(std::move(describe)));
}

} // namespace scoreline::inline kit
