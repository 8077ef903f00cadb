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
      m_burst(numberField("burst", tr("Burst"))), m_glob(lineEdit("subjectGlob", tr("Key pattern")))
{
    m_glob->setToolTip(
        tr("The limit and the window are remembered for every key that matches this pattern."));
    m_burst->setToolTip(
        tr("How many requests a rested subject may send at once: the bucket's size. If this is "
           "empty, it is the limit."));
    m_burstPart->setLayout(row({plainLabel(tr("burst"), "muted"), m_burst}, 6));
    m_glob->setMinimumWidth(80);
    m_glob->setMaximumWidth(260);
    QHBoxLayout* layout =
        row({nullptr, plainLabel(tr("Limit"), "muted"), m_limit, plainLabel(tr("per"), "muted"), m_window,
             m_burstPart, plainLabel(tr("for"), "muted"), m_glob},
            6);
    layout->setStretchFactor(m_glob, 20);
    setLayout(layout);
    for (const QLineEdit* field : {m_limit, m_window, m_burst, m_glob}) {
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
    m_burst->setText(pattern.burst ? QString::number(*pattern.burst) : QString());
    m_glob->setText(displayText(glob));

    const LimiterLayout layout =
        facts.limiter ? facts.limiter->layout : LimiterLayout{.algorithm = Algorithm::SlidingLog};
    const QString stored = tr("The limiter's keys give this.");
    m_needsWindow = layout.algorithm != Algorithm::FixedWindow;
    m_burstPart->setVisible(hasBurst(layout.algorithm));
    m_limit->setEnabled(!layout.limit);
    m_window->setEnabled(!layout.window);
    m_glob->setEnabled(!layout.limit);
    const QString limitHelp =
        layout.algorithm == Algorithm::TokenBucket
            ? tr("How many tokens are added in one window. Redis does not store it.")
            : tr("How many requests the limiter admits in one window. Redis does not store it.");
    m_limit->setToolTip(layout.limit ? stored : limitHelp);
    m_window->setToolTip(layout.window ? stored : tr("The length of the window, such as 60s or 1h."));
}

void RuleBar::focusFirstGap()
{
    (m_limit->text().isEmpty() ? m_limit : m_window)->setFocus();
}

bool RuleBar::hasGaps() const
{
    return m_limit->text().isEmpty() || (m_needsWindow && m_window->text().isEmpty());
}

void RuleBar::suggest(Duration window)
{
    if (m_window->text().isEmpty() && !m_window->isModified()) {
        m_window->setText(spanText(window));
    }
}

Result<RuleBar::Choice> RuleBar::read(const KeyFacts& facts) const
{
    if (hasGaps()) {
        return fail(ErrorKind::BadInput, tr("The limit and the window are not known yet."),
                    tr("Enter them above the chart."));
    }
    const QByteArray glob = unescapeBytes(m_glob->text().toUtf8());
    if (!globMatches(glob, facts.key)) {
        return fail(ErrorKind::BadInput,
                    tr("The pattern \"%1\" does not match this key.").arg(previewText(glob, 60)),
                    tr("Use the key's name, with * for the part that differs between subjects."));
    }
    const bool hasWindow = !m_window->text().isEmpty();
    const Result<LimiterRule> rate =
        parseRule(m_limit->text(), hasWindow ? m_window->text() : "1s", facts.codec);
    const bool hasOwnBurst = !m_burstPart->isHidden() && !m_burst->text().isEmpty();
    const Result<qint64> burst = hasOwnBurst ? parseWholeNumber(m_burst->text(), tr("The burst")) : 1;
    if (!rate || !burst) {
        return fail(rate ? burst.error() : rate.error());
    }
    const KnownRule rule{rate->limit, hasWindow ? std::optional(rate->window) : std::nullopt,
                         hasOwnBurst ? std::optional(*burst) : std::nullopt};
    return rule.check(facts.codec).map([&](Done) { return Choice{rule, glob}; });
}

bool RuleBar::hasEdits() const
{
    return std::ranges::any_of(QList{m_limit, m_window, m_burst, m_glob}, &QLineEdit::isModified) &&
           !hasGaps();
}

void RuleBar::markSaved()
{
    for (QLineEdit* field : {m_limit, m_window, m_burst, m_glob}) {
        field->setModified(false);
    }
}

} // namespace scoreline::views
