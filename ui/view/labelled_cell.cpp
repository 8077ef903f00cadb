#include "ui/view/labelled_cell.h"

#include "models/timeline/telling_label.h"

namespace scoreline {

TableCell labelledCell(const QByteArray& member)
{
    TableCell cell = memberCell(member);
    if (const std::optional<QString> label = tellingLabel(member)) {
        cell.text.prepend(*label + " · ");
    }
    return cell;
}

} // namespace scoreline
