#pragma once

#include "models/keys/patterns/pattern_store.h"
#include "ui/kit/widgets/form_dialog.h"

#include <QMap>

namespace scoreline::shell {

/// Edits the description of a key or a glob, and exports all descriptions as a pattern file.
class DescribeDialog : public FormDialog {
    Q_OBJECT

public:
    DescribeDialog(QWidget* parent, PatternStore& patterns, const QByteArray& key);

private:
    void addText(const QString& field, const QString& label, const QString& hint);
    void addChoice(const QString& field, const QString& label,
                   const QList<std::pair<QString, QString>>& choices);
    Result<Done> save();
    void forget();
    void saveFile();

    PatternStore& m_patterns;
    QByteArray m_key;
    Pattern m_before;
    /// Keyed by the field's name in a pattern file.
    QMap<QString, std::function<QString()>> m_fields;
};

} // namespace scoreline::shell
