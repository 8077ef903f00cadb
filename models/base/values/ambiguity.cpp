#include "models/base/values/ambiguity.h"

#include "models/base/values/bytes.h"

namespace scoreline::inline base {
namespace {

QString marker()
{
    return tr("\" is ambiguous: ");
}

} // namespace

Failure failAsAmbiguous(const QString& text, const QString& why, const QString& remedy)
{
    return fail(ErrorKind::BadInput, u'"' + previewText(text.toUtf8(), 60) + marker() + why, remedy);
}

bool isAmbiguous(const Error& refusal)
{
    return refusal.cause.contains(marker());
}

} // namespace scoreline::inline base
