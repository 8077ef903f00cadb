#pragma once

#include "models/keys/catalog/open_key.h"
#include "ui/kit/widgets/chip.h"

#include <QWidget>

class QMenu;

namespace scoreline::shell {

/// The open key's name, role and score unit, with a menu to override them.
class KeyHeader : public QWidget {
    Q_OBJECT

public:
    KeyHeader(const OpenKey& key, PatternStore& patterns);

    /// These two do nothing while no key is open.
    void describeKey();
    void copyName();

signals:
    void choiceNotSaved(const scoreline::Error& error);

private:
    void showKey();
    void fillMenu(QMenu& menu);
    void addUnit(QMenu& menu, const QString& label, std::optional<Unit> unit);

    const OpenKey& m_key;
    PatternStore& m_patterns;
    Chip* m_name;
    Chip* m_meaning;
};

} // namespace scoreline::shell
