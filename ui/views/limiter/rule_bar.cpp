#include "ui/views/limiter/rule_bar.h"

#include "models/base/values/bytes.h"
#include "models/base/values/glob.h"
#include "models/base/values/number_parsing.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"
#include "ui/kit/widgets/controls.h"

#include <QApplication>
#include <QHBoxLayout>

namespace scoreline::views {

using namespace limiters;

Result<qint64> parseWholeNumber(const QString& text, const QString& what)
{
    return parseInteger(text).map_error(
        [&](const Error& error) { return Error(error.kind, what + u' ' + error.cause, error.remedy); });
}

Result<LimiterRule> parseRule(const QString& limit, const QString& window, ScoreCodec codec)
{
    return parseWholeNumber(limit, tr("The limit")).and_then([&](qint64 maximum) {
        return parseSpan(window).and_then(
            [&](const Span& span) { return LimiterRule::make(maximum, span, codec); });
    });
}

QLineEdit* numberField(const QString& name, const QString& accessibleName)
{
    QLineEdit* field = lineEdit(name, accessibleName);
    field->setFixedWidth(58);
    field->setAlignment(Qt::AlignCenter);
    return field;
}

RuleBar::RuleBar()
    : m_limit(numberField("limit", tr("Limit"))), m_window(numberField("window", tr("Window"))),
      m_glob(lineEdit("subjectGlob", tr("Key pattern")))
{
    m_glob->setToolTip(
        tr("The limit and the window are remembered for every key that matches this pattern."));
    m_limit->setToolTip(tr("How many requests the limiter admits in one window. Redis does not store it."));
    m_window->setToolTip(tr("The length of the window, such as 60s or 1h."));
    m_glob->setMinimumWidth(80);
    m_glob->setMaximumWidth(260);
    QHBoxLayout* layout =
        row({nullptr, plainLabel(tr("Limit"), "muted"), m_limit, plainLabel(tr("per"), "muted"), m_window,
             plainLabel(tr("for"), "muted"), m_glob},
            6);
    layout->setStretchFactor(m_glob, 20);
    setLayout(layout);
    for (const QLineEdit* field : {m_limit, m_window, m_glob}) {
        connect(field, &QLineEdit::returnPressed, this, &RuleBar::finished);
    }
    connect(qApp, &QApplication::focusChanged, this, [this](const QWidget* left, const QWidget* entered) {
        if (entered != nullptr && isVisible() && isAncestorOf(left) && !isAncestorOf(entered)) {
            emit finished();
        }
    });
}

void RuleBar::present(const KeyFacts& facts, const QByteArray& glob)
{
    const Pattern& pattern = facts.pattern;
    m_limit->setText(pattern.limit ? QString::number(*pattern.limit) : QString());
    m_window->setText(pattern.window ? spanText(*pattern.window) : QString());
    m_window->setPlaceholderText(facts.codec.isTime() ? tr("length") : tr("ticks"));
    m_glob->setText(displayText(glob));
}

void RuleBar::suggest(Duration window)
{
    if (m_window->text().isEmpty() && !m_window->isModified()) {
        m_window->setText(spanText(window));
    }
}

Result<RuleBar::Choice> RuleBar::read(const KeyFacts& facts) const
{
    if (m_limit->text().isEmpty() || m_window->text().isEmpty()) {
        return fail(ErrorKind::BadInput, tr("The limit and the window are not known yet."),
                    tr("Enter them above the chart."));
    }
    const QByteArray glob = unescapeBytes(m_glob->text().toUtf8());
    if (!globMatches(glob, facts.key)) {
        return fail(ErrorKind::BadInput,
                    tr("The pattern \"%1\" does not match this key.").arg(previewText(glob, 60)),
                    tr("Use the key's name, with * for the part that differs between subjects."));
    }
    return parseRule(m_limit->text(), m_window->text(), facts.codec).map([&](const LimiterRule& rule) {
        return Choice{rule, glob};
    });
}

bool RuleBar::hasEdits() const
{
    return (m_limit->isModified() || m_window->isModified() || m_glob->isModified()) &&
           !m_limit->text().isEmpty() && !m_window->text().isEmpty();
}

void RuleBar::markSaved()
{
    for (QLineEdit* field : {m_limit, m_window, m_glob}) {
        field->setModified(false);
    }
}

} // namespace scoreline::views
