#pragma once

#include "models/keys/catalog/open_key.h"

#include <QWidget>

class QMenu;

namespace scoreline::inline kit {
class Chip;
} // namespace scoreline::inline kit

namespace scoreline::shell {

/// The open key's name, and what it is taken to be, with a menu to say otherwise.
class KeyHeader : public QWidget {
    Q_OBJECT

public:
    KeyHeader(const OpenKey& key, PatternBook& patterns);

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
    PatternBook& m_patterns;
    Chip* m_name;
    Chip* m_meaning;
};

} // namespace scoreline::shell
