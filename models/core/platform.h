#pragma once

// Everything that differs between operating systems.

#include <QByteArray>

#include <functional>
#include <optional>

class QObject;
class QProcess;

namespace scoreline {

/// Has the system kill the child when this program ends in any way. Linux only; call it before start().
void endWithThisProgram(QProcess& child);

/// Calls `handler` from the event loop at the first Ctrl+C or SIGTERM. A second one ends the program.
void onInterrupt(QObject* context, const std::function<void()>& handler);

bool isTerminal(std::FILE* stream);

/// False if Qt would find no screen, and abort.
bool hasDisplay();

/// Reads one line from standard input, without echo if that is a terminal.
QByteArray readSecretLine();

} // namespace scoreline
