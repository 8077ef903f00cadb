#include "ui/kit/widgets/accessible_notice.h"

#include <QAccessibleWidget>
#include <QWidget>

namespace scoreline::inline kit {
namespace {

constexpr const char* noticeProperty = "isNotice";

QAccessibleInterface* makeNoticeInterface(const QString& /*className*/, QObject* object)
{
    return object->property(noticeProperty).isValid()
               ? new QAccessibleWidget(qobject_cast<QWidget*>(object), QAccessible::Notification)
               : nullptr;
}

} // namespace

void presentAsNotice(QWidget& widget)
{
    QAccessible::installFactory(makeNoticeInterface); // Qt ignores duplicates.
    widget.setProperty(noticeProperty, true);
}

void announceAgain(QWidget& notice)
{
    // Qt does not forward Alert events to screen readers on Linux.
    QAccessibleEvent shown(&notice, QAccessible::ObjectShow);
    QAccessible::updateAccessibility(&shown);
}

} // namespace scoreline::inline kit
