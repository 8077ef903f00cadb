#pragma once

// Everything that differs between operating systems.

#include <QByteArray>
#include <QString>

#include <functional>
#include <optional>

class QFile;
class QObject;
class QProcess;

namespace scoreline::inline base {

/// Makes the system kill the child when this program exits. Linux only; call it before start().
void killWithParent(QProcess& child);

/// Calls `handler` from the event loop at the first Ctrl+C or SIGTERM. A second one ends the program.
void onInterrupt(QObject* context, const std::function<void()>& handler);

bool isTerminal(std::FILE* stream);

/// False if Qt would find no screen, and abort.
bool hasDisplay();

/// Reads one line from standard input, without echo if that is a terminal.
QByteArray readSecretLine();

/// Locks the open file until it is closed or the program exits. False if someone else holds the lock.
bool tryLockExclusive(const QFile& file);

/// Waits until what was written is on the disk. Returns the reason if that failed.
std::optional<QString> syncToDisk(const QFile& file);
/// The same for the file's directory entry.
std::optional<QString> syncFolderOf(const QFile& file);

/// True if the open file has been unlinked, so that its content is lost when the program exits.
bool isDeleted(const QFile& file);

/// Makes a write past the file size limit fail instead of killing the program.
void ignoreFileSizeSignal();

} // namespace scoreline::inline base
