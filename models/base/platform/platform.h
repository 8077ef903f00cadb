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

/// Has the system kill the child when this program ends in any way. Linux only; call it before start().
void endWithThisProgram(QProcess& child);

/// Calls `handler` from the event loop at the first Ctrl+C or SIGTERM. A second one ends the program.
void onInterrupt(QObject* context, const std::function<void()>& handler);

bool isTerminal(std::FILE* stream);

/// False if Qt would find no screen, and abort.
bool hasDisplay();

/// Reads one line from standard input, without echo if that is a terminal.
QByteArray readSecretLine();

/// Holds the open file until it is closed or the program ends in any way. False if someone else holds it.
bool lockAgainstOthers(const QFile& file);

/// Waits until what was written is on the disk. Returns the reason if that failed.
std::optional<QString> syncToDisk(const QFile& file);
/// The same for the file's name in its folder.
std::optional<QString> syncFolderOf(const QFile& file);

/// True if the open file has no name any more, so that its content ends with the program.
bool isDeleted(const QFile& file);

/// Makes a write past the limit on file sizes fail, where it would otherwise end the program.
void surviveFileSizeLimit();

} // namespace scoreline::inline base
