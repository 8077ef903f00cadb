#include "ui/views/reconcile/records_form.h"

#include "models/base/values/bytes.h"
#include "ui/kit/widgets/controls.h"
#include "ui/views/reconcile/mapping_fields.h"

namespace scoreline::views {

using namespace indexes;

namespace {

constexpr std::chrono::milliseconds pauseInTyping{200};

} // namespace

RecordsForm::RecordsForm(Session& session)
    : m_session(session), m_mapping(new MappingFields("shop:order:*")),
      m_scoreField(lineEdit("scoreField", tr("Score field"), tr("field name"))),
      m_match(statusLabel("match")), m_adopt(button("adoptMapping", tr("Use this suggestion")))
{
    m_scoreField->setToolTip(
        tr("The field of a hash or a JSON string that holds the score, as a number or an ISO date."));
    QPushButton* again = button("suggest", tr("Suggest"), "link");
    again->setToolTip(tr("Look for the records in a sample of the keys"));
    for (QLineEdit* field : m_mapping->fields() + QList{m_scoreField}) {
        connect(field, &QLineEdit::returnPressed, this, &RecordsForm::chosen);
        connect(field, &QLineEdit::textEdited, this, [this] {
            m_reading.cancel();
            m_pause.start();
            emit edited();
        });
    }
    m_adopt->setToolTip(tr("These patterns were guessed from a sample. They are not saved or used for "
                           "changes until you confirm them."));
    m_adopt->hide();
    for (QLineEdit* field : m_mapping->fields()) {
        connect(field, &QLineEdit::textEdited, this, [this] { setIsGuess(false); });
    }
    connect(m_adopt, &QPushButton::clicked, this, [this] {
        m_scoreField->setFocus();
        setIsGuess(false);
        match();
        emit chosen();
    });
    connect(again, &QPushButton::clicked, this, [this] {
        KeyFacts unmapped = m_facts;
        unmapped.pattern.records.reset();
        emit edited();
        suggest(unmapped);
    });
    m_pause.setSingleShot(true);
    m_pause.setInterval(pauseInTyping);
    m_pause.callOnTimeout(this, &RecordsForm::match);

    m_scoreField->setFixedWidth(110);
    QHBoxLayout* score = row({rowLabel(tr("Score field")), m_scoreField, {m_match, 1}, m_adopt, again});
    setLayout(column({m_mapping, score}, 8));
}

bool RecordsForm::isModified() const
{
    return m_scoreField->isModified() || std::ranges::any_of(m_mapping->fields(), &QLineEdit::isModified);
}

void RecordsForm::open(const KeyFacts& facts, const std::optional<QByteArray>& scoreField)
{
    m_facts = facts;
    fill(facts.pattern.records, scoreField);
    setIsGuess(false);
    if (facts.pattern.records && scoreField) {
        match();
    } else {
        suggest(facts);
    }
}

Result<IndexRecords> RecordsForm::records() const
{
    return m_mapping->mapping().and_then([this](const std::optional<RecordMapping>& mapping) {
        KeyFacts mapped = m_facts;
        if (mapping != m_facts.pattern.records) {
            mapped.recordsSource = m_isGuess ? FactSource::Guessed : FactSource::Declared;
        }
        mapped.pattern.records = mapping;
        return IndexRecords::make(mapped, bytesIn(m_scoreField));
    });
}

void RecordsForm::suggest(const KeyFacts& facts)
{
    m_pause.stop();
    m_match->setText(tr("Looking for the records…"));
    setTone(m_match, Tone::Neutral);
    m_isSuggesting = true;
    m_reading.start(guessMapping(m_session, facts),
                    [this, known = facts.pattern.records](const Result<MappingGuess>& guess) {
                        m_isSuggesting = false;
                        if (guess && guess->mapping) {
                            fill(guess->mapping, guess->scoreField);
                            setIsGuess(guess->mapping != known && guess->mapping != m_facts.pattern.records);
                            match();
                        } else {
                            m_match->setText(guess ? tr("None of the sampled keys matches the members.")
                                                   : guess.error().cause);
                        }
                        emit suggested(guess && guess->sawEveryKey);
                    });
}

void RecordsForm::fill(const std::optional<RecordMapping>& mapping,
                       const std::optional<QByteArray>& scoreField)
{
    m_mapping->setMapping(mapping);
    m_scoreField->setText(displayText(scoreField.value_or(QByteArray())));
}

void RecordsForm::setIsGuess(bool isGuess)
{
    m_isGuess = isGuess;
    m_adopt->setVisible(isGuess);
}

void RecordsForm::match()
{
    const auto show = [this](const Result<MatchCounts>& counts) {
        const bool hasField = bytesIn(m_scoreField).has_value();
        const bool fits = counts && 2 * (hasField ? counts->agreeing : counts->present) > counts->members;
        if (fits && m_isGuess) {
            // Not shown as confirmed, because ids of another kind of record can match just as well.
            m_match->setText(matchText(*counts, hasField));
            setTone(m_match, Tone::Neutral);
            return;
        }
        m_match->setText(counts ? (fits ? "✓ " : "▲ ") + matchText(*counts, hasField)
                                : "▲ " + counts.error().cause);
        setTone(m_match, fits ? Tone::Good : Tone::Warning);
    };
    m_pause.stop();
    m_isSuggesting = false;
    if (const Result<IndexRecords> typed = records()) {
        m_reading.start(matchSample(m_session, *typed), show);
    } else {
        show(fail(typed.error()));
    }
}

} // namespace scoreline::views
