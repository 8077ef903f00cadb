#pragma once

#include "tests/models/queues/library_support.h"

namespace scoreline {

/// Every key as lines of text. A time stands as its unit and its distance from now in tens of minutes, and
/// JSON has its fields in order. Each of `randomIds` stands as "ID".
QStringList comparableContent(TestServer& server, const Names& randomIds = {});

/// The lines that only one side has, or an empty text.
QString differences(const QStringList& ours, const QStringList& theirs);

/// Two servers with the same keys: Scoreline acts on one, and the library on the other.
struct TwinServers {
    explicit TwinServers(QString libraryName) : library(std::move(libraryName)) {}

    /// Copies our server's keys, and starts the library on the copy.
    void split();
    [[nodiscard]] QString differences();

    QString library;
    TestServer ours;
    TestServer theirs;
    std::unique_ptr<LibraryPeer> theirPeer;
    Names randomIds;
    /// Lines with this are not compared.
    QString ignoredText;
};

} // namespace scoreline
