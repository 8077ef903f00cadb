#pragma once

#include "ui/shell/window/main_window.h"

#include <list>

namespace scoreline::shell {

/// The program's windows, each with a connection of its own. Closing a window ends its connection and its
/// work.
class WindowSet : public QObject {
    Q_OBJECT

public:
    struct Member {
        Member(PatternBook& patterns, const Passwords& passwords)
            : connections(patterns, passwords), window(connections)
        {
        }

        workspace::ConnectionManager connections;
        MainWindow window;
    };

    WindowSet(PatternBook& patterns, Passwords passwords);
    Q_DISABLE_COPY_MOVE(WindowSet)
    ~WindowSet() override;

    /// A window that is not yet shown or connected.
    Member& add();
    [[nodiscard]] std::list<Member>& members() { return m_members; }

signals:
    void added(scoreline::shell::WindowSet::Member& member);
    /// The window is about to be destroyed.
    void closed(const scoreline::shell::MainWindow& window);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void openBeside(const MainWindow& neighbour, const Profile& profile);
    void dropIfClosed(const QObject* window);

    PatternBook& m_patterns;
    Passwords m_passwords;
    std::list<Member> m_members;
};

} // namespace scoreline::shell
