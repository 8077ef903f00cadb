#include "models/base/store/translation.h"

#include "models/base/store/locations.h"

#include <QCoreApplication>
#include <QLocale>

namespace scoreline::inline base {

Translation::Translation()
{
    if (load(QLocale(), "scoreline", "_", dataPath("translations"))) {
        QCoreApplication::installTranslator(this);
    }
}

QString Translation::translate(const char* context, const char* text, const char* disambiguation,
                               int count) const
{
    // A QObject's context is its class name, but the file has only the namespace.
    const bool isOurs = QByteArrayView(context).startsWith("scoreline");
    return QTranslator::translate(isOurs ? "scoreline" : context, text, disambiguation, count);
}

} // namespace scoreline::inline base
