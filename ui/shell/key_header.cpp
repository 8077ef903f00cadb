#include "ui/shell/key_header.h"

#include "models/core/bytes.h"
#include "models/core/glob.h"
#include "ui/widgets/chip.h"
#include "ui/widgets/controls.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>

namespace scoreline {

KeyHeader::KeyHeader(const OpenKey& key, PatternBook& patterns)
    : m_key(key), m_patterns(patterns), m_name(new Chip("keyName", "quiet")),
      m_meaning(new Chip("keyMeaning", "quiet"))
{
    m_name->setToolTip(tr("Click to copy the key's name"));
    m_meaning->setMenuBuilder([this](QMenu& menu) { fillMenu(menu); });
    setLayout(row({m_name, m_meaning, nullptr}));
    connect(m_name, &QPushButton::clicked, this,
            [this] { QApplication::clipboard()->setText(displayText(*m_key.name())); });
    connect(&key, &OpenKey::changed, this, &KeyHeader::showKey);
}

void KeyHeader::showKey()
{
    m_name->setParts({{previewText(*m_key.name(), 200), Ink::Text, Face::Title}});
    const std::optional<KeyFacts>& facts = m_key.facts();
    m_meaning->setVisible(facts.has_value());
    if (facts) {
        QString role = facts->role ? roleWords(*facts->role) : tr("Sorted set");
        if (facts->role && facts->roleIsGuess) {
            role = tr("%1, by its name").arg(role);
        }
        m_meaning->setParts(
            {{tr("%1 · scores are %2").arg(role, unitWords(facts->codec.unit())), Ink::Muted}});
        m_meaning->setToolTip(plainToolTip(facts->unitReason));
    }
}

template <typename T>
void KeyHeader::addChoice(QMenu& menu, const QString& label, std::optional<T> Pattern::*field,
                          std::optional<T> value)
{
    const QByteArray glob = globForLiteral(*m_key.name());
    QAction* action = menu.addAction(label, this, [this, glob, field, value] {
        if (const Result<Done> saved =
                m_patterns.choose(glob, [&](Pattern& pattern) { pattern.*field = value; });
            !saved) {
            emit choiceNotSaved(saved.error());
        }
    });
    action->setCheckable(true);
    action->setChecked(m_patterns.choiceFor(glob).*field == value);
}

void KeyHeader::fillMenu(QMenu& menu)
{
    menu.addAction(tr("Its scores are"))->setEnabled(false);
    addChoice<Unit>(menu, tr("as recognised"), &Pattern::unit, std::nullopt);
    for (const Unit unit : allUnits()) {
        addChoice<Unit>(menu, unitWords(unit), &Pattern::unit, unit);
    }
    menu.addSeparator();
    menu.addAction(tr("It is used as"))->setEnabled(false);
    addChoice<Role>(menu, tr("not set"), &Pattern::role, std::nullopt);
    for (const Role role : allRoles()) {
        addChoice<Role>(menu, roleWords(role), &Pattern::role, role);
    }
}

} // namespace scoreline
