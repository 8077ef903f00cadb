#include "ui/shell/window/window_set.h"

#include <QEvent>

namespace scoreline::shell {

WindowSet::WindowSet(PatternStore& patterns, Passwords passwords)
    : m_patterns(patterns), m_passwords(std::move(passwords))
{
}

WindowSet::~WindowSet()
{
    for (Member& member : m_members) {
        member.window.removeEventFilter(this);
    }
}

WindowSet::Member& WindowSet::add()
{
    Member& member = m_members.emplace_back(m_patterns, m_passwords);
    member.window.installEventFilter(this);
    connect(&member.window, &MainWindow::newWindowRequested, this,
            [this, &member](const Profile& profile) { openBeside(member.window, profile); });
    emit added(member);
    return member;
}

bool WindowSet::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::Close) {
        // Queued, because the window may still ignore the event.
        QMetaObject::invokeMethod(
            this, [this, watched] { dropIfClosed(watched); }, Qt::QueuedConnection);
    }
    return false;
}

void WindowSet::openBeside(const MainWindow& neighbour, const Profile& profile)
{
    Member& member = add();
    member.window.resume({.arrangement = neighbour.state().arrangement});
    member.window.resize(neighbour.size());
    member.window.move(neighbour.pos() + QPoint(32, 32));
    if (profile.id.isEmpty()) {
        member.connections.openPractice();
    } else {
        member.connections.openProfile(profile, {});
    }
    member.window.show();
}

void WindowSet::dropIfClosed(const QObject* window)
{
    const auto member =
        std::ranges::find_if(m_members, [window](const Member& each) { return &each.window == window; });
    if (member != m_members.end() && !member->window.isVisible()) {
        emit closed(member->window);
        m_members.erase(member);
    }
}

} // namespace scoreline::shell
