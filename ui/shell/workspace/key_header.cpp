#include "ui/shell/workspace/key_header.h"

#include "models/base/values/bytes.h"
#include "models/base/values/glob.h"
#include "models/limiters/subjects/quota_text.h"
#include "models/queues/descriptions/queue_names.h"
#include "ui/kit/widgets/controls.h"
#include "ui/shell/workspace/describe_dialog.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>

namespace scoreline::shell {
namespace {

QString roleAndUnitText(const KeyFacts& facts)
{
    QString role = facts.role ? roleText(*facts.role) : tr("Sorted set");
    if (facts.role && facts.roleIsGuess()) {
        role = tr("%1 (guessed from the name)").arg(role);
    }
    if (facts.pattern.library) {
        role = facts.pattern.library->name + " · " + role;
    } else if (!facts.suspectedLibrary.isEmpty()) {
        role = tr("possibly %1").arg(facts.suspectedLibrary) + " · " + role;
    }
    const QString unit = unitText(facts.codec.unit());
    QString scores =
        (facts.unitSource == FactSource::Guessed ? tr("scores look like %1") : tr("scores are %1")).arg(unit);
    if (facts.mayBeGeohashes()) {
        scores = facts.codec.hasDates() ? tr("scores may be geohashes or %1").arg(unit)
                                        : tr("scores may be geohashes");
    }
    if (facts.isTooLargeToSample) {
        scores = tr("too large to sample");
    }
    return role + " · " + scores;
}

} // namespace

KeyHeader::KeyHeader(const OpenKey& key, PatternStore& patterns)
    : m_key(key), m_patterns(patterns), m_name(new Chip("keyName", "quiet")),
      m_meaning(new Chip("keyMeaning", "quiet"))
{
    m_name->setToolTip(tr("Click to copy the key name"));
    m_meaning->setMenuBuilder([this](QMenu& menu) { fillMenu(menu); });
    setLayout(row({m_name, m_meaning, nullptr}));
    connect(m_name, &QPushButton::clicked, this, &KeyHeader::copyName);
    connect(&key, &OpenKey::changed, this, &KeyHeader::showKey);
}

void KeyHeader::describeKey()
{
    if (m_key.name()) {
        (new DescribeDialog(this, m_patterns, *m_key.name()))->open();
    }
}

void KeyHeader::copyName()
{
    if (m_key.name()) {
        QApplication::clipboard()->setText(displayText(*m_key.name()));
    }
}

void KeyHeader::showKey()
{
    const std::optional<KeyFacts>& facts = m_key.facts();
    QList<Chip::Part> name{{m_key.name()->isEmpty() ? tr("(empty)") : previewText(*m_key.name(), 200),
                            Colour::Text, Font::Title}};
    if (facts && facts->queue) {
        name = {{previewText(queues::nameOf(*facts->queue), 200), Colour::Text, Font::Title},
                {(facts->isSortedSet ? QString() : queues::libraryTitleOf(facts->queue->library) + " · ") +
                     name.first().text,
                 Colour::Muted}};
    }
    const bool isLimiter = facts && facts->limiter;
    if (isLimiter && facts->limiter->layout.hasWindowNumber()) {
        name = {{previewText(facts->limiter->subject, 200), Colour::Text, Font::Title},
                {previewText(facts->limiter->layout.format.glob(), 200), Colour::Muted}};
    }
    m_name->setParts(name);
    m_meaning->setVisible(isLimiter || (facts && facts->isSortedSet));
    if (isLimiter) {
        const LimiterLayout& layout = facts->limiter->layout;
        const QString kind = limiters::limiterKindText(layout.algorithm, facts->roleIsGuess());
        m_meaning->setParts(
            {{layout.library.isEmpty() ? kind : layout.library + " · " + kind, Colour::Muted}});
        m_meaning->setToolTip({});
    } else if (facts) {
        m_meaning->setParts({{roleAndUnitText(*facts), Colour::Muted}});
        m_meaning->setToolTip(plainToolTip(facts->unitReason));
    }
}

void KeyHeader::addUnit(QMenu& menu, const QString& label, std::optional<Unit> unit)
{
    const QByteArray glob = globForLiteral(*m_key.name());
    addChoiceAction(menu, label, m_patterns.choiceFor(glob).unit == unit, [this, glob, unit] {
        if (const Result<Done> saved =
                m_patterns.choose(glob, [&](Pattern& pattern) { pattern.unit = unit; });
            !saved) {
            emit choiceNotSaved(saved.error());
        }
    });
}

void KeyHeader::fillMenu(QMenu& menu)
{
    menu.addAction(tr("Describe this key…"), this, &KeyHeader::describeKey);
    if (m_key.facts() && m_key.facts()->limiter) {
        return;
    }
    menu.addSeparator();
    menu.addAction(tr("Score unit"))->setEnabled(false);
    addUnit(menu, tr("detect automatically"), std::nullopt);
    for (const Unit unit : allUnits()) {
        addUnit(menu, unitText(unit), unit);
    }
}

} // namespace scoreline::shell
