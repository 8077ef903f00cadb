#include "ui/kit/view/labelled_cell.h"

#include "models/keys/timeline/job_label.h"

namespace scoreline::inline kit {

TableCell labelledCell(const QByteArray& member)
{
    TableCell cell = memberCell(member);
    if (const std::optional<QString> label = jsonJobLabel(member)) {
        cell.text.prepend(*label + " · ");
    }
    return cell;
}

} // namespace scoreline::inline kit
