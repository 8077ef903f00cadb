#include "models/core/ambiguity.h"

#include "models/core/bytes.h"

namespace scoreline {
namespace {

QString marker()
{
    return tr("\" is ambiguous: ");
}

} // namespace

Failure refuseAsAmbiguous(const QString& text, const QString& why, const QString& remedy)
{
    return fail(ErrorKind::BadInput, u'"' + previewText(text.toUtf8(), 60) + marker() + why, remedy);
}

bool isAmbiguous(const Error& refusal)
{
    return refusal.cause.contains(marker());
}

} // namespace scoreline
