#include "ui/shell/workspace/describe_dialog.h"

#include "models/base/values/bytes.h"
#include "models/base/values/glob.h"
#include "models/base/values/number_text.h"
#include "models/keys/patterns/pattern_file.h"
#include "ui/kit/widgets/file_chooser.h"

#include <QComboBox>

namespace scoreline::shell {
namespace {

template <typename T>
QList<std::pair<QString, QString>> choicesOf(const QList<T>& values, QString (*name)(T), QString (*text)(T))
{
    return mapped(values, [&](T value) { return std::pair<QString, QString>{name(value), text(value)}; });
}

/// The key's description on this server, or else a suggested one.
Pattern startingPoint(const PatternStore& patterns, const QByteArray& key)
{
    const Pattern own = patterns.latestChoiceFor(key);
    std::optional<Pattern> suggestion = own.role || own.records ? std::nullopt : patterns.suggestionFor(key);
    if (suggestion) {
        suggestion->fillFrom(own);
    }
    return suggestion.value_or(own);
}

} // namespace

DescribeDialog::DescribeDialog(QWidget* parent, PatternStore& patterns, const QByteArray& key)
    : FormDialog(parent, tr("Describe this key"), button("describe", tr("Save"), "primary")),
      m_patterns(patterns), m_key(key), m_before(startingPoint(patterns, key))
{
    const bool isSuggested = m_before != patterns.latestChoiceFor(key);
    addWidget(paragraphLabel(isSuggested ? tr("This is a suggestion, and may have been saved for another "
                                              "server. Check it before you save it for this one.")
                                         : tr("A description applies to this server only."),
                             "muted"));
    addText("key", tr("Key or glob"), "shop:ratelimit:*");
    addChoice("role", tr("Role"), choicesOf(allRoles(), roleName, roleText));
    addChoice("unit", tr("Score unit"), choicesOf(allUnits(), unitName, unitText));
    addChoice("meaning", tr("Score meaning"), choicesOf(allMeanings(), meaningName, meaningText));
    addChoice("writes", tr("If a library owns it"),
              {{"allowed", tr("write without a safety stop")}, {"stopped", tr("stop before each write")}});
    addText("member", tr("Member pattern"), "*");
    addText("record", tr("Record key pattern"), tr("optional, such as shop:order:*"));
    addText("record_hash", tr("Hash key"), tr("optional: if the records are fields of one hash"));
    addChoice("algorithm", tr("Limiter algorithm"), choicesOf(allAlgorithms(), algorithmName, algorithmText));
    addText("limit", tr("Limit"), tr("for a rate window, such as 5"));
    addText("window", tr("Window"), "60s");
    QPushButton* share = button("savePatterns", tr("Export all descriptions…"), "link");
    share->setToolTip(tr("Save a pattern file that your team can load with --patterns"));
    QPushButton* deleteButton = button("forget", tr("Delete this description"), "link");
    auto* holder = new QWidget;
    holder->setLayout(row({share, nullptr, deleteButton}));
    addWidget(holder);
    deleteButton->setVisible(m_before != Pattern{.key = m_before.key});

    connect(deleteButton, &QPushButton::clicked, this, &DescribeDialog::forget);

    connect(share, &QPushButton::clicked, this, &DescribeDialog::saveFile);
    connect(this, &FormDialog::submitted, this, [this] {
        if (const Result<Done> kept = save()) {
            accept();
        } else {
            notice().showMessage(kept.error());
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
    setNames(box, field, label);
    box->addItem(tr("detect automatically"), QString());
    for (const auto& [name, text] : choices) {
        box->addItem(text, name);
    }
    box->setCurrentIndex(std::max(box->findData(patternToJson(m_before).value(field).toString()), 0));
    addField(label, box);
    m_fields.insert(field, [box] { return box->currentData().toString(); });
}

Result<Done> DescribeDialog::save()
{
    QJsonObject fields;
    for (const auto& [name, read] : m_fields.asKeyValueRange()) {
        if (const QString text = read(); !text.isEmpty()) {
            fields.insert(name, text);
        }
    }
    return patternFromJson(fields).and_then([this](Pattern described) -> Result<Done> {
        // The dialog has no fields for these.
        described.burst = m_before.burst;
        described.tokensField = m_before.tokensField;
        described.timeField = m_before.timeField;
        described.refillsInSteps = m_before.refillsInSteps;
        described.maxMembers = m_before.maxMembers;
        if (!globMatches(described.key, m_key)) {
            return fail(ErrorKind::BadInput, tr("The glob does not match %1.").arg(previewText(m_key)),
                        tr("Use * for the parts of the key names that differ."));
        }
        // Move the description to the new glob, so that no field of the old one still applies.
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
        notice().showMessage(saved.error());
    }
}

void DescribeDialog::saveFile()
{
    if (const Result<Done> kept = save(); !kept) {
        notice().showMessage(kept.error());
        return;
    }
    chooseFileToSave(
        this, {tr("Export descriptions"), tr("Pattern files (*.json)"), "scoreline-patterns.json"},
        [this](const QString& path) {
            const QList<Pattern> patterns = m_patterns.choicesForTeamFile();
            if (const Result<Done> saved = writeJsonFile(path, patternFormat, patterns)) {
                notice().showMessage(
                    Tone::Good, countText(patterns.size(), tr("Saved %1 pattern"), tr("Saved %1 patterns")),
                    tr("to %1.").arg(displayText(path.toUtf8())));
            } else {
                notice().showMessage(saved.error());
            }
        });
}

} // namespace scoreline::shell
