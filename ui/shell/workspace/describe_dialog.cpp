#include "ui/shell/workspace/describe_dialog.h"

#include "models/base/values/bytes.h"
#include "models/base/values/glob.h"
#include "models/base/values/number_text.h"
#include "models/keys/patterns/pattern_file.h"
#include "ui/kit/widgets/file_chooser.h"

#include <QComboBox>
#include <QJsonObject>

namespace scoreline::shell {
namespace {

template <typename T>
QList<std::pair<QString, QString>> choicesOf(const QList<T>& values, QString (*name)(T), QString (*words)(T))
{
    QList<std::pair<QString, QString>> choices;
    for (const T value : values) {
        choices.append({name(value), words(value)});
    }
    return choices;
}

/// The key's description on this server, or else one that may be about it.
Pattern startingPoint(const PatternBook& patterns, const QByteArray& key)
{
    const Pattern own = patterns.latestChoiceFor(key);
    std::optional<Pattern> suggestion = own.role || own.records ? std::nullopt : patterns.suggestionFor(key);
    if (suggestion) {
        suggestion->fillFrom(own);
    }
    return suggestion.value_or(own);
}

} // namespace

DescribeDialog::DescribeDialog(QWidget* parent, PatternBook& patterns, const QByteArray& key)
    : FormDialog(parent, tr("Describe this key"), button("describe", tr("Remember"), "primary")),
      m_patterns(patterns), m_key(key), m_before(startingPoint(patterns, key))
{
    const bool isSuggested = m_before != patterns.latestChoiceFor(key);
    addWidget(paragraphLabel(isSuggested ? tr("This is a suggestion: it may have been saved for another "
                                              "server. Check it before you remember it for this one.")
                                         : tr("A description holds on this server only."),
                             "muted"));
    addText("key", tr("Key or glob"), "shop:ratelimit:*");
    addChoice("role", tr("Used as"), choicesOf(allRoles(), roleName, roleWords));
    addChoice("unit", tr("Scores are"), choicesOf(allUnits(), unitName, unitWords));
    addChoice("meaning", tr("A score is"), choicesOf(allMeanings(), meaningName, meaningWords));
    addChoice("writes", tr("If a library owns it"),
              {{"allowed", tr("write to it without stopping")}, {"stopped", tr("stop before each write")}});
    addText("member", tr("Member"), "*");
    addText("record", tr("Its record"), tr("optional, such as shop:order:*"));
    addText("record_hash", tr("Records' hash"), tr("optional: if the records are its fields"));
    addText("limit", tr("Limit"), tr("for a rate window, such as 5"));
    addText("window", tr("Window"), "60s");
    QPushButton* share = button("savePatterns", tr("Save all descriptions for your team…"), "link");
    share->setToolTip(tr("As a pattern file, for --patterns"));
    QPushButton* forgetting = button("forget", tr("Forget this one"), "link");
    auto* holder = new QWidget;
    holder->setLayout(row({share, nullptr, forgetting}));
    addWidget(holder);
    forgetting->setVisible(m_before != Pattern{.key = m_before.key});

    connect(forgetting, &QPushButton::clicked, this, &DescribeDialog::forget);

    connect(share, &QPushButton::clicked, this, &DescribeDialog::saveFile);
    connect(this, &FormDialog::submitted, this, [this] {
        if (const Result<Done> kept = remember()) {
            accept();
        } else {
            notice().say(kept.error());
        }
    });
}

void DescribeDialog::addText(const QString& field, const QString& label, const QString& hint)
{
    QLineEdit* edit = lineEdit(field, label, hint);
    edit->setText(patternToJson(m_before).value(field).toVariant().toString());
    addField(label, edit);
    m_fields.insert(field, [edit] { return edit->text(); });
}

void DescribeDialog::addChoice(const QString& field, const QString& label,
                               const QList<std::pair<QString, QString>>& choices)
{
    auto* box = new QComboBox;
    box->setObjectName(field);
    box->setAccessibleName(label);
    box->addItem(tr("as recognised"), QString());
    for (const auto& [name, words] : choices) {
        box->addItem(words, name);
    }
    box->setCurrentIndex(std::max(box->findData(patternToJson(m_before).value(field).toString()), 0));
    addField(label, box);
    m_fields.insert(field, [box] { return box->currentData().toString(); });
}

Result<Done> DescribeDialog::remember()
{
    QJsonObject fields;
    for (const auto& [name, read] : m_fields.asKeyValueRange()) {
        if (const QString text = read(); !text.isEmpty()) {
            fields.insert(name, text);
        }
    }
    return patternFromJson(fields).and_then([this](const Pattern& described) -> Result<Done> {
        if (!globMatches(described.key, m_key)) {
            return fail(ErrorKind::BadInput, tr("The glob does not match %1.").arg(previewText(m_key)),
                        tr("Put * where the keys' names differ."));
        }
        // The description moves to the new glob, so that nothing of the old one shows through.
        if (std::exchange(m_before, described).key == globForLiteral(m_key) &&
            described.key != globForLiteral(m_key)) {
            static_cast<void>(m_patterns.forget(globForLiteral(m_key)));
        }
        return m_patterns.choose(described.key, [&](Pattern& pattern) { pattern = described; });
    });
}

void DescribeDialog::forget()
{
    if (const Result<Done> saved = m_patterns.forget(m_before.key)) {
        accept();
    } else {
        notice().say(saved.error());
    }
}

void DescribeDialog::saveFile()
{
    if (const Result<Done> kept = remember(); !kept) {
        notice().say(kept.error());
        return;
    }
    askWhereToSave(
        this, {tr("Save the descriptions"), tr("Pattern files (*.json)"), "scoreline-patterns.json"},
        [this](const QString& path) {
            const QList<Pattern> patterns = m_patterns.choicesForATeam();
            if (const Result<Done> saved = writePatternFile(path, patterns)) {
                notice().say(Tone::Good,
                             countText(patterns.size(), tr("Saved %1 pattern"), tr("Saved %1 patterns")),
                             tr("to %1.").arg(displayText(path.toUtf8())));
            } else {
                notice().say(saved.error());
            }
        });
}

} // namespace scoreline::shell
