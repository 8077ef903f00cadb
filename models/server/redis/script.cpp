#include "models/server/redis/script.h"

#include <QCryptographicHash>
#include <QFile>

namespace scoreline::inline server {
namespace {

QByteArray embeddedSource(const QString& name)
{
    QFile file(":/lua/" + name + ".lua");
    if (!file.open(QIODevice::ReadOnly)) {
        qFatal("The script %s was not built into the program.", qPrintable(name));
    }
    return file.readAll();
}

} // namespace

Script::Script(QString name, const QString& prelude, ReplyText replyText)
    : m_name(std::move(name)),
      m_source((prelude.isEmpty() ? QByteArray() : embeddedSource(prelude)) + embeddedSource(m_name)),
      m_sha1(QCryptographicHash::hash(m_source, QCryptographicHash::Sha1).toHex()), m_replyText(replyText)
{
}

} // namespace scoreline::inline server
