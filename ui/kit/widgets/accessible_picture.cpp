#include "ui/kit/widgets/accessible_picture.h"

#include <QAccessibleWidget>
#include <QWidget>

namespace scoreline::inline kit {
namespace {

using Describer = std::function<QString()>;

constexpr const char* describerProperty = "pictureDescriber";

class AccessiblePicture : public QAccessibleWidget {
public:
    explicit AccessiblePicture(QWidget* picture) : QAccessibleWidget(picture, QAccessible::Chart) {}

    [[nodiscard]] QString text(QAccessible::Text kind) const override
    {
        return kind == QAccessible::Description ? widget()->property(describerProperty).value<Describer>()()
                                                : QAccessibleWidget::text(kind);
    }

    // The description stands for the parts.
    [[nodiscard]] int childCount() const override { return 0; }
    [[nodiscard]] QAccessibleInterface* child(int /*index*/) const override { return nullptr; }
};

QAccessibleInterface* makeChartInterface(const QString& /*className*/, QObject* object)
{
    return object->property(describerProperty).isValid()
               ? new AccessiblePicture(qobject_cast<QWidget*>(object))
               : nullptr;
}

} // namespace

void presentAsPicture(QWidget& widget, std::function<QString()> describe)
{
    QAccessible::installFactory(makeChartInterface); // Qt ignores a repeat.
    widget.setProperty(describerProperty, QVariant::fromValue(std::move(describe)));
}

} // namespace scoreline::inline kit
