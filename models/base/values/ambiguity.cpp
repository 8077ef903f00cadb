#include "models/base/values/ambiguity.h"

#include "models/base/values/bytes.h"

namespace scoreline::inline base {

Failure failAsAmbiguous(const QString& text, const QString& why, const QString& remedy)
{
    const QString cause = tr("\"%1\" is ambiguous: %2").arg(previewText(text.toUtf8(), 60), why);
    return fail(Error(ErrorKind::BadInput, cause, remedy).withDetail(ErrorDetail::AmbiguousInput));
}

} // namespace scoreline::inline base
