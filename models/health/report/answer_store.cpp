#include "models/health/report/answer_store.h"

#include "models/base/store/file_lock.h"
#include "models/base/store/json_file.h"
#include "models/base/store/locations.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"

#include <QCoreApplication>
#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>

namespace scoreline::health {
namespace {

constexpr int format = 1;

/// By server and key.
using AllAnswers = QMap<std::pair<QString, QByteArray>, Answers>;

Result<Done> readEntry(const QJsonObject& entry, AllAnswers& all)
{
    const QByteArray hex = entry["key_hex"].toString().toLatin1().toLower();
    const QByteArray key = QByteArray::fromHex(hex);
    if (!entry["server"].isString() || !entry["key_hex"].isString() || key.toHex() != hex ||
        !entry["answers"].isObject()) {
        return fail(ErrorKind::BadInput,
                    tr("An entry needs the fields server, key_hex (hex digits) and answers."));
    }
    const QJsonObject answers = entry["answers"].toObject();
    for (const QString& concern : answers.keys()) {
        if (!answers[concern].isString()) {
            return fail(ErrorKind::BadInput,
                        tr("The answer for %1 is not a string.").arg(previewText(concern.toUtf8())));
        }
        all[{entry["server"].toString(), key}].insert(concern, answers[concern].toString());
    }
    return Done{};
}

Result<AllAnswers> readAll(const QString& path)
{
    AllAnswers all;
    if (!QFile::exists(path)) {
        return all;
    }
    const Result<QJsonObject> file = readJsonFile(path, format);
    if (!file) {
        return fail(file.error());
    }
    const QString remedy = tr("Correct the file, or move it away.");
    if (!file->value("keys").isArray()) {
        return errorInFile(path, "keys", Error(ErrorKind::BadInput, tr("This must be a list."), remedy));
    }
    const QJsonArray entries = file->value("keys").toArray();
    for (qsizetype index = 0; index < entries.size(); ++index) {
        if (const Result<Done> read = readEntry(entries[index].toObject(), all); !read) {
            return errorInFile(path, tr("entry %1").arg(index + 1),
                               Error(ErrorKind::BadInput, read.error().cause, remedy));
        }
    }
    return all;
}

Result<Done> writeAll(const QString& path, const AllAnswers& all)
{
    QJsonArray entries;
    for (auto entry = all.begin(); entry != all.end(); ++entry) {
        QJsonObject answers;
        for (auto answer = entry->begin(); answer != entry->end(); ++answer) {
            if (!answer->trimmed().isEmpty()) {
                answers.insert(answer.key(), *answer);
            }
        }
        if (!answers.isEmpty()) {
            entries.append(QJsonObject{{"server", entry.key().first},
                                       {"key_hex", QString::fromLatin1(entry.key().second.toHex())},
                                       {"answers", answers}});
        }
    }
    const QByteArray content = QJsonDocument(QJsonObject{{"format", format}, {"keys", entries}}).toJson();
    if (content.size() > maxJsonFileBytes) {
        return fail(ErrorKind::Storage,
                    tr("All answers together must fit in %1.").arg(byteSizeText(maxJsonFileBytes)),
                    tr("Clear some that you no longer need."));
    }
    return replaceFile(path, content);
}

Result<Done> change(const QString& path, const AllAnswers::key_type& place, const Answers& changes)
{
    if (std::any_of(changes.begin(), changes.end(),
                    [](const QString& text) { return text.size() > maxAnswerLength; })) {
        return fail(ErrorKind::BadInput,
                    tr("An answer can have at most %1 characters.").arg(countText(maxAnswerLength)),
                    tr("Shorten it."));
    }
    return changeFile(path, readAll, [&](AllAnswers all) {
        all[place].insert(changes);
        return writeAll(path, all);
    });
}

template <typename T>
Task<T> runOn(QThreadPool& thread, std::function<Result<T>()> work)
{
    const Completion<T> finished;
    thread.start([work, finished] {
        QMetaObject::invokeMethod(QCoreApplication::instance(),
                                  [finished, result = work()] { finished.resolve(result); });
    });
    co_return co_await finished;
}

} // namespace

AnswerStore::AnswerStore(QString path, QString server) : m_path(std::move(path)), m_server(std::move(server))
{
    m_thread.setMaxThreadCount(1);
}

QString AnswerStore::defaultPath()
{
    return dataPath("answers.json");
}

Task<Answers> AnswerStore::read(const QByteArray& key)
{
    return runOn<Answers>(m_thread, [path = m_path, place = std::pair(m_server, key)] {
        return readAll(path).map([&](const AllAnswers& all) { return all.value(place); });
    });
}

Task<Done> AnswerStore::write(const QByteArray& key, const Answers& changes)
{
    return runOn<Done>(m_thread, [path = m_path, place = std::pair(m_server, key), changes] {
        return change(path, place, changes);
    });
}

} // namespace scoreline::health
