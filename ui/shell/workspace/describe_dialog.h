#pragma once

#include "models/keys/patterns/pattern_book.h"
#include "ui/kit/widgets/form_dialog.h"

#include <QMap>

namespace scoreline::shell {

/// Says what a key or a glob is, and saves all such descriptions as a file for a team.
class DescribeDialog : public FormDialog {
    Q_OBJECT

public:
    DescribeDialog(QWidget* parent, PatternBook& patterns, const QByteArray& key);

private:
    void addText(const QString& field, const QString& label, const QString& hint);
    void addChoice(const QString& field, const QString& label,
                   const QList<std::pair<QString, QString>>& choices);
    Result<Done> remember();
    void forget();
    void saveFile();

    PatternBook& m_patterns;
    QByteArray m_key;
    Pattern m_before;
    /// By the field's name in a pattern file.
    QMap<QString, std::function<QString()>> m_fields;
};

} // namespace scoreline::shell
