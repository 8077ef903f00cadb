#pragma once

#include "models/health/capacity/assessment.h"
#include "ui/kit/widgets/banner.h"

#include <QFrame>

namespace scoreline::views {

/// Each planned figure, editable in place, beside what was measured and how.
class PlanCard : public QFrame {
    Q_OBJECT

public:
    PlanCard();

    /// Drops what was typed for the key before.
    void startOver(const QByteArray& key, const QByteArray& glob);
    /// Does not overwrite a field that has an unsubmitted edit.
    void showPlan(const health::Plan& plan);
    void showMeasured(const QMap<health::Figure, health::Measurement>& measured);

    /// The glob that edits apply to. It matches the open key.
    [[nodiscard]] const QByteArray& glob() const { return m_glob; }
    [[nodiscard]] Banner& notice() const { return *m_notice; }

signals:
    void figureEdited(scoreline::health::Figure figure, std::optional<double> value);
    void globEdited(const QByteArray& before);
    void loadWanted();
    void saveWanted();

private:
    struct Row {
        QLineEdit* planned = nullptr;
        QLabel* measured = nullptr;
        QLabel* how = nullptr;
    };

    void takeFigure(health::Figure figure);
    void takeGlob();

    QByteArray m_key;
    QByteArray m_glob;
    QLineEdit* m_globField;
    Banner* m_notice;
    QMap<health::Figure, Row> m_rows;
};

} // namespace scoreline::views
