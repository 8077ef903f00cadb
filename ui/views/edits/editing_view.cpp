#include "ui/views/edits/editing_view.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"
#include "ui/kit/widgets/form_dialog.h"

#include <QMenu>

namespace scoreline::views {

namespace {

constexpr qsizetype listedChanges = 8;
/// A line edit cuts longer text, which would rename the member.
constexpr qsizetype maxEditableNameLength = 4096;

struct Applied {
    QString summary;
    ChangeReport report;
};

Task<Applied> planAndRun(Session& session, UndoJournal& journal, Task<ChangePlan> planning, Force force)
{
    ChangePlan plan = co_await std::move(planning);
    // "Write anyway" may still show after the selection changes, so the warning names the change.
    if (!plan.warnings.isEmpty()) {
        plan.warnings.prepend(plan.summary + u'?');
    }
    const ChangeReport report = co_await runChange(session, journal, plan, force);
    co_return Applied{plan.summary, report};
}

Task<ChangePlan> planRemovalInSetOrder(Session& session, KeyFacts facts, QList<QByteArray> names)
{
    ChangePlan plan = co_await planRemoval(session, facts, names);
    std::sort(plan.edits.begin(), plan.edits.end(), [](const MemberEdit& a, const MemberEdit& b) {
        return std::tie(a.before, a.member) < std::tie(b.before, b.member);
    });
    co_return plan;
}

/// In the display zone, with its offset, so that it reads back as the same instant.
QString editableTimeText(Instant time)
{
    const QDateTime shown = toDateTime(time);
    return displayZone() == Zone::Utc
               ? isoText(time)
               : shown.toOffsetFromUtc(shown.offsetFromUtc()).toString(Qt::ISODateWithMs);
}

QString removalText(qsizetype names, bool isRange)
{
    if (names > 0) {
        return tr("Remove %1 selected…").arg(countText(names));
    }
    return isRange ? tr("Remove the selected range…") : tr("Remove the member");
}

} // namespace

EditingView::EditingView(ViewContext& context) : KeyView(context), m_changes(*this)
{
    connect(&m_changes, &ChangePreviewer::ended, this, [this] {
        readJournal();
        bulkChangeEnded();
    });
    readJournal();
}

std::function<void()> EditingView::lastUndo()
{
    const auto last = std::ranges::find(m_recent, facts().key, &RecordedChange::key);
    return last != m_recent.end() ? [this, id = last->id] { m_changes.undo(id); } : std::function<void()>();
}

void EditingView::fillEditMenu(QMenu& menu, const Selection& selection)
{
    const bool exists = facts().members > 0;
    const Permissions& permissions = session().permissions;
    const auto addWrite = [&](const QString& label, AclAction aclAction, bool isReady,
                              const std::function<void()>& run) {
        QAction* entry = menu.addAction(label, this, run);
        entry->setEnabled(isReady);
        guardEntry(entry, checkActions(permissions, {aclAction}, facts().key));
    };
    menu.setToolTipsVisible(true);
    if (const Result<Done> all = checkActions(
            permissions, {AclAction::AddMembers, AclAction::RemoveMembers, AclAction::SetTtl}, facts().key);
        !all) {
        menu.addAction(withoutMnemonic(all.error().cause))->setEnabled(false);
        menu.addSeparator();
    }
    addWrite(tr("Add a member…"), AclAction::AddMembers, true, [this] { editMember(std::nullopt); });
    addWrite(tr("Rename or rescore the member…"), AclAction::AddMembers, selection.member.has_value(),
             [this, selection] { editMember(selection.member); });
    addWrite(removalText(selection.names.size(), selection.range && !selection.member),
             AclAction::RemoveMembers, selection.member || selection.range || !selection.names.isEmpty(),
             [this, selection] { remove(selection); });
    addWrite(tr("Set the TTL…"), AclAction::SetTtl, exists, [this] { editExpiry(); });
    menu.addSeparator();
    addWrite(tr("Import members…"), AclAction::AddMembers, true, [this] { importFile(); });
    menu.addAction(selection.range ? tr("Export the selected range…") : tr("Export members…"), this,
                   [this, selection] { exportFile(selection.range.value_or(ScoreRange())); })
        ->setEnabled(exists && !runner().isRunning());
    menu.addSeparator();
    for (const RecordedChange& change : std::as_const(m_recent)) {
        const QString label = tr("Undo \"%1\" in %2").arg(change.summary, previewText(change.key, 40));
        menu.addAction(withoutMnemonic(label), this, [this, id = change.id] { m_changes.undo(id); })
            ->setEnabled(change.isUndoable);
    }
    if (m_recent.isEmpty()) {
        menu.addAction(tr("Nothing to undo"))->setEnabled(false);
    }
}

void EditingView::editMember(const std::optional<Member>& seen)
{
    if (!mayWrite()) {
        return;
    }
    auto* dialog = new FormDialog(this, seen ? tr("Edit the member") : tr("Add a member"),
                                  button("saveMember", seen ? tr("Save") : tr("Add"), "primary"));
    QLineEdit* name = lineEdit("memberName", tr("Member"));
    QLineEdit* score =
        lineEdit("memberScore", tr("Time or score"),
                 facts().codec.hasDates() ? tr("now+5m, 2026-12-20T09:00Z or a score") : tr("a number"));
    if (seen) {
        const std::optional<Instant> time = facts().timeOf(seen->score);
        name->setText(previewText(seen->name, maxEditableNameLength));
        name->setReadOnly(seen->name.size() > maxEditableNameLength);
        score->setText(time ? editableTimeText(*time) : QString::fromLatin1(scoreText(seen->score)));
    }
    dialog->addField(tr("Member"), name);
    dialog->addField(facts().codec.hasDates() ? tr("Time") : tr("Score"), score);
    connect(dialog, &FormDialog::submitted, this,
            [=, this, target = facts(), nameShown = name->text(), scoreShown = score->text()] {
                // A field that was left alone keeps its exact value, which its text may only round.
                const QByteArray newName =
                    seen && name->text() == nameShown ? seen->name : unescapeBytes(name->text().toUtf8());
                const Result<TypedScore> typed =
                    seen && score->text() == scoreShown
                        ? TypedScore{seen->score}
                        : TypedScore::read(score->text(), session().clock, target);
                if (!typed) {
                    dialog->notice().showMessage(typed.error());
                    return;
                }
                if (seen == Member{newName, typed->score} && typed->warnings.isEmpty()) {
                    dialog->accept();
                    return;
                }
                applyNow([=, this] { return planMemberEdit(session(), target, seen, newName, *typed); },
                         dialog->notice(),
                         [this, newName, open = QPointer(dialog)] {
                             if (open) {
                                 open->accept();
                                 memberEdited(newName);
                             }
                         });
            });
    dialog->open();
}

void EditingView::rescore(const Member& seen, double score)
{
    if (!isPermitted(AclAction::AddMembers)) {
        return;
    }
    applyNow(
        [=, this, target = facts()] { return planMemberEdit(session(), target, seen, seen.name, {score}); },
        notice(), [] {});
}

void EditingView::remove(const Selection& selection)
{
    if (!isPermitted(AclAction::RemoveMembers)) {
        return;
    }
    if (!selection.names.isEmpty()) {
        if (mayWrite()) {
            m_changes.preview(planRemovalInSetOrder(session(), facts(), selection.names));
        }
    } else if (selection.member) {
        applyNow([this, target = facts(),
                  seen = *selection.member] { return planMemberRemoval(session(), target, seen); },
                 notice(), [] {});
    } else if (selection.range && mayWrite()) {
        m_changes.preview(planRangeRemoval(session(), facts(), *selection.range));
    }
}

void EditingView::editExpiry()
{
    if (!mayWrite()) {
        return;
    }
    auto* dialog = new FormDialog(this, tr("Set the TTL"), button("saveTtl", tr("Set"), "primary"));
    QLineEdit* length = lineEdit("ttl", tr("TTL"), tr("10m, 1d or none"));
    dialog->addField(tr("Expires in"), length);
    dialog->addWidget(paragraphLabel(
        tr("Redis then deletes the whole key. Undo cannot bring it back after that."), "muted"));
    connect(dialog, &FormDialog::submitted, this, [this, dialog, length, target = facts()] {
        const Result<Duration> typed = parseDuration(length->text());
        if (!typed && length->text().trimmed() != "none") {
            dialog->notice().showMessage(typed.error());
            return;
        }
        applyNow([=, this] { return planExpiry(session(), target, valueOf(typed)); }, dialog->notice(),
                 [open = QPointer(dialog)] {
                     if (open) {
                         open->accept();
                     }
                 });
    });
    dialog->open();
}

void EditingView::applyNow(const Planner& plan, Banner& place, const std::function<void()>& onDone,
                           Force force)
{
    if (m_applying.isBusy()) {
        place.showMessage(Tone::Warning, tr("The previous change is still waiting for a reply."),
                          tr("Try again in a moment."));
        return;
    }
    m_applying.start(planAndRun(session(), context().journal, plan(), force),
                     [=, this, wanted = QPointer(&place)](const Result<Applied>& applied) {
                         if (applied) {
                             onDone();
                             m_changes.showResult(applied->summary, applied->report);
                             readJournal();
                             return;
                         }
                         Banner* shown = wanted ? wanted.data() : &notice();
                         showWriteProblem(*shown, applied.error(),
                                          [=, this] { applyNow(plan, *shown, onDone, Force::Yes); });
                         readJournal();
                     });
}

void EditingView::readJournal()
{
    // An unreadable journal is reported later, on the next write to it.
    m_reading.start(context().journal.changes(), [this](const Result<QList<RecordedChange>>& changes) {
        m_recent = changes.value_or(QList<RecordedChange>());
        m_recent.removeIf(std::mem_fn(&RecordedChange::isUndone));
        m_recent.resize(std::min(m_recent.size(), listedChanges));
    });
}

bool EditingView::isPermitted(AclAction aclAction)
{
    const Result<Done> allowed = checkActions(session().permissions, {aclAction}, facts().key);
    if (!allowed) {
        notice().showMessage(allowed.error());
    }
    return allowed.has_value();
}

} // namespace scoreline::views
