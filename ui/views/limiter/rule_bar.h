#pragma once

#include "models/limiters/kinds/quota.h"

#include <QWidget>

class QLineEdit;

namespace scoreline::views {

/// `what` names the field in the error: "The limit".
Result<qint64> parseWholeNumber(const QString& text, const QString& what);
Result<limiters::LimiterRule> parseRule(const QString& limit, const QString& window, ScoreCodec codec);

/// A short centred field, for a number or a length.
QLineEdit* numberField(const QString& name, const QString& accessibleName);

/// "Limit 5 per 60s for shop:ratelimit:*". What the keys themselves say cannot be changed.
class RuleBar : public QWidget {
    Q_OBJECT

public:
    struct Choice {
        limiters::KnownRule rule;
        QByteArray glob;
    };

    RuleBar();

    void present(const KeyFacts& facts, const QByteArray& glob);
    /// Fills the window's field if it is empty.
    void suggest(Duration window);
    void focusFirstGap();
    /// The glob must match the key.
    [[nodiscard]] Result<Choice> read(const KeyFacts& facts) const;
    /// True if the user has changed a field, and none that is needed is empty.
    [[nodiscard]] bool hasEdits() const;
    void markSaved();

signals:
    /// Emitted on Enter, or when focus leaves the bar, but not when it moves between the bar's fields.
    void finished();

private:
    [[nodiscard]] bool hasGaps() const;

    QLineEdit* m_limit;
    QLineEdit* m_window;
    QLineEdit* m_burst;
    QLineEdit* m_glob;
    QWidget* m_burstPart = new QWidget;
    /// A counter that resets by its TTL can be judged without it.
    bool m_needsWindow = true;
};

} // namespace scoreline::views
