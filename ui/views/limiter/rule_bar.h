#pragma once

#include "models/limiters/limiter.h"

#include <QWidget>

class QLineEdit;

namespace scoreline::views {

/// `what` names the field in the error: "The limit".
Result<qint64> parseWholeNumber(const QString& text, const QString& what);
Result<limiters::LimiterRule> parseRule(const QString& limit, const QString& window, ScoreCodec codec);

/// A short centred field, for a number or a length.
QLineEdit* numberField(const QString& name, const QString& accessibleName);

/// "Limit 5 per 60s for shop:ratelimit:*"
class RuleBar : public QWidget {
    Q_OBJECT

public:
    struct Choice {
        limiters::LimiterRule rule;
        QByteArray glob;
    };

    RuleBar();

    void present(const KeyFacts& facts, const QByteArray& glob);
    /// Fills the window's field if it is empty.
    void suggest(Duration window);
    /// The glob must match the key.
    [[nodiscard]] Result<Choice> read(const KeyFacts& facts) const;
    /// True if the user has changed a field, and none is empty.
    [[nodiscard]] bool hasEdits() const;
    void markSaved();

signals:
    /// Emitted on Enter, or when focus leaves the bar, but not when it moves between the bar's fields.
    void finished();

private:
    QLineEdit* m_limit;
    QLineEdit* m_window;
    QLineEdit* m_glob;
};

} // namespace scoreline::views
