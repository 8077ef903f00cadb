#include "ui/views/edits/key_resets.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/keys/edits/change_plan.h"
#include "ui/kit/view/undo_confirmation.h"
#include "ui/kit/view/write_confirmation.h"
#include "ui/views/edits/unblock_dialog.h"

namespace scoreline::views {

using namespace limiters;

namespace {

constexpr qsizetype maxKeysListed = 8;

QString keyListText(const QList<QByteArray>& keys)
{
    QStringList lines =
        mapped(keys.mid(0, maxKeysListed), [](const QByteArray& key) { return previewText(key); });
    if (keys.size() > maxKeysListed) {
        lines << tr("and %1 more").arg(countText(keys.size() - maxKeysListed));
    }
    return lines.join(u'\n');
}

Task<KeyResetUndoPlan> planResetUndo(ViewContext& context, qint64 id)
{
    const RecordedChange change = co_await findChangeToUndo(context.journal, id);
    co_return co_await planKeyResetUndo(context.session, context.journal, change);
}

} // namespace

void KeyResets::preview(Task<KeyResetPlan> planning, const QString& remarks)
{
    m_planning.start(std::move(planning), [this, remarks](const Result<KeyResetPlan>& plan) {
        if (!plan) {
            m_view.notice().showMessage(plan.error());
            return;
        }
        if (plan->keys.isEmpty()) {
            m_view.notice().showMessage(Tone::Neutral, tr("There is nothing to reset."),
                                        tr("The limiter holds no key for this subject."));
            return;
        }
        m_view.notice().hide();
        const WriteConfirmation question{
            plan->summary + u'?',
            countText(plan->keys.size(), tr("Delete %1 key"), tr("Delete %1 keys")),
            {{tr("Server"), m_view.session().client.endpoint().address()},
             {tr("Keys"), keyListText(plan->keys)}},
            {tr("Without its keys, a subject has its full limit again. It can be undone."), remarks},
            plan->warnings};
        confirmWrite(&m_view, question, [this, wanted = *plan](Force force) { run(wanted, force); });
    });
}

void KeyResets::unblock(const UserLimits& user)
{
    const auto previewFor = [this, id = user.id](const QList<UserLimit>& limits) {
        preview(planUnblock(m_view.session(), id, limits));
    };
    if (user.mayBlock().size() == user.blocking().size()) {
        previewFor(user.blocking());
    } else {
        chooseLimitsToReset(&m_view, user, previewFor);
    }
}

void KeyResets::run(const KeyResetPlan& plan, Force force)
{
    const auto start = [&](const ProgressControl& control) {
        return runKeyReset(m_view.session(), m_view.context().journal, plan, force, control);
    };
    m_view.runner().start(tr("“%1”").arg(plan.summary), start,
                          [this, plan](const Result<KeyResetReport>& report) {
                              report ? showOutcome(plan.summary, *report)
                                     : m_view.showWriteProblem(m_view.notice(), report.error(),
                                                               [this, plan] { run(plan, Force::Yes); });
                          });
}

void KeyResets::undo(qint64 id)
{
    if (!m_view.mayWrite()) {
        return;
    }
    m_planning.start(planResetUndo(m_view.context(), id), [this](const Result<KeyResetUndoPlan>& plan) {
        if (!plan || plan->keys == 0) {
            plan ? m_view.notice().showMessage(Tone::Neutral, {}, plan->text())
                 : m_view.notice().showMessage(plan.error());
            return;
        }
        confirmUndo(&m_view, *plan, [this, wanted = *plan](const QString& title, Force force) {
            const auto start = [&](const ProgressControl& control) {
                return runKeyResetUndo(m_view.session(), m_view.context().journal, wanted, force, control);
            };
            m_view.runner().start(title, start, [this, title](const Result<KeyResetReport>& report) {
                report ? showOutcome(title, *report)
                       : m_view.showWriteProblem(m_view.notice(), report.error());
            });
        });
    });
}

void KeyResets::showOutcome(const QString& summary, const KeyResetReport& report)
{
    const std::optional<Error> problem = report.problem();
    Banner& notice = m_view.notice();
    notice.showMessage(problem || report.keys == 0 ? Tone::Warning : Tone::Good, summary + u':',
                       problem ? report.text + u' ' + problem->message() : report.text,
                       report.undoId ? Action::undo([this, id = *report.undoId] { undo(id); }) : Action());
    // A focused text field would handle Ctrl+Z itself.
    if (notice.availableUndo() != nullptr) {
        notice.availableUndo()->setFocus();
    }
    m_view.refresh();
    emit ended();
}

} // namespace scoreline::views
