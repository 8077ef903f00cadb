#pragma once

#include "ui/kit/theme/theme.h"

#include <QListWidget>

namespace scoreline::views {

struct FindingRow {
    bool operator==(const FindingRow&) const = default;

    QByteArray id;
    /// "▲ critical"
    QString state;
    Colour colour = Colour::Muted;
    QString check;
    QString keys;
    QString sentence;
    /// Dims the row of a check that was skipped or only sampled.
    bool isQuiet = false;
};

/// Lists findings and checks that could not run, each with its full message.
class FindingList : public QListWidget {
    Q_OBJECT

public:
    FindingList();

    void present(const QList<FindingRow>& rows, const QString& emptyText);
    /// Selects nothing if no row has this id.
    void select(const QByteArray& id);
    [[nodiscard]] const QList<FindingRow>& rows() const { return m_rows; }

signals:
    /// Emitted only when the user selects a row.
    void rowPicked(const QByteArray& id);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QList<FindingRow> m_rows;
    QString m_emptyText;
    bool m_isPresenting = false;
};

} // namespace scoreline::views
