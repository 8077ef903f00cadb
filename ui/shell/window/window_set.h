#pragma once

#include "ui/shell/window/main_window.h"

#include <list>

namespace scoreline::shell {

/// The application's windows, each with its own connection. Closing one ends its connection and operations.
class WindowSet : public QObject {
    Q_OBJECT

public:
    struct Member {
        Member(PatternStore& patterns, const Passwords& passwords)
            : connections(patterns, passwords), window(connections)
        {
        }

        workspace::ConnectionManager connections;
        MainWindow window;
    };

    WindowSet(PatternStore& patterns, Passwords passwords);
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

    PatternStore& m_patterns;
    Passwords m_passwords;
    std::list<Member> m_members;
};

} // namespace scoreline::shell
