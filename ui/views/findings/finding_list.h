#pragma once

#include "ui/kit/theme/theme.h"

#include <QListWidget>

namespace scoreline::views {

struct FindingRow {
    bool operator==(const FindingRow&) const = default;

    QByteArray id;
    /// "▲ critical"
    QString state;
    Ink colour = Ink::Muted;
    QString check;
    QString keys;
    QString sentence;
    /// A check that was not made stands back.
    bool isQuiet = false;
};

/// Findings, and checks that could not be made, each with its whole sentence.
class FindingList : public QListWidget {
    Q_OBJECT

public:
    FindingList();

    void present(const QList<FindingRow>& rows, const QString& emptyText);
    /// Selects nothing if no row has this id.
    void select(const QByteArray& id);
    [[nodiscard]] const QList<FindingRow>& rows() const { return m_rows; }

signals:
    /// Only for the user's own choice.
    void rowPicked(const QByteArray& id);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QList<FindingRow> m_rows;
    QString m_emptyText;
    bool m_isPresenting = false;
};

} // namespace scoreline::views
