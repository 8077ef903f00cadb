#include "models/health/report/answer_store.h"

#include "models/base/values/number_text.h"

#include <QJsonArray>

namespace scoreline::health {

namespace {

AllAnswers readAnswers(JsonFields& file)
{
    AllAnswers all;
    for (JsonFields& entry : file.entries("keys", tr("entry %1"))) {
        entry.require({"server", "answers"});
        Answers& answers = all[{entry.text("server"), entry.fromHex("key_hex", entry.take("key_hex"))}];
        JsonFields texts = entry.object("answers");
        for (const QString& concern : texts.names()) {
            answers.insert(concern, texts.text(concern));
        }
    }
    return all;
}

QJsonObject answersJson(const AllAnswers& all)
{
    QJsonArray entries;
    for (const auto& [place, answers] : all.asKeyValueRange()) {
        QJsonObject texts;
        for (const auto& [concern, answer] : answers.asKeyValueRange()) {
            if (!answer.trimmed().isEmpty()) {
                texts.insert(concern, answer);
            }
        }
        if (!texts.isEmpty()) {
            entries.append(QJsonObject{{"server", place.first},
                                       {"key_hex", QString::fromLatin1(place.second.toHex())},
                                       {"answers", texts}});
        }
    }
    return {{"keys", entries}};
}

} // namespace

AnswerStore::AnswerStore(QString path, QString server)
    : m_store(std::move(path), {1, readAnswers, answersJson}), m_server(std::move(server))
{
}

QString AnswerStore::defaultPath()
{
    return dataPath("answers.json");
}

Task<Answers> AnswerStore::read(QByteArray key)
{
    const AllAnswers all = co_await m_store.readInBackground();
    co_return all.value({m_server, key});
}

Task<Done> AnswerStore::write(QByteArray key, Answers changes)
{
    if (std::ranges::any_of(std::as_const(changes),
                            [](const QString& text) { return text.size() > maxAnswerLength; })) {
        co_return fail(ErrorKind::BadInput,
                       tr("An answer can have at most %1 characters.").arg(countText(maxAnswerLength)),
                       tr("Shorten it."));
    }
    const std::function<void(AllAnswers&)> merge = [place = std::pair(m_server, key),
                                                    changes](AllAnswers& all) { all[place].insert(changes); };
    co_await m_store.changeInBackground(merge);
    co_return Done{};
}

} // namespace scoreline::health
