#pragma once

// What the tests of the palette, the menus and the layout share.

#include "tests/ui/support/window_driver.h"

#include <QListWidget>

namespace scoreline {

inline void press(WindowDriver& user, const QKeySequence& keys)
{
    QTest::keySequence(&user.window(), keys);
}

/// Opens the palette and types into it. Returns its rows, each as "label, hint".
inline QStringList searchPalette(WindowDriver& user, const QString& text)
{
    if (!user.shows("paletteInput")) {
        press(user, Qt::CTRL | Qt::Key_K);
    }
    user.type("paletteInput", text);
    const auto* list = user.find("palette")->findChild<QListWidget*>();
    QStringList rows;
    for (int row = 0; row < list->count(); ++row) {
        rows.append(list->item(row)->text());
    }
    return rows;
}

inline void runByPalette(WindowDriver& user, const QString& text)
{
    searchPalette(user, text);
    QTest::keyClick(user.find("paletteInput"), Qt::Key_Return);
}

/// Creates a time index, a queue and a rate limiter, and opens the index.
inline void openSmallShop(WindowDriver& user, TestServer& server, const Policy& policy = {})
{
    for (const char* key : {"shop:orders", "shop:mail:queue", "shop:ratelimit:ann"}) {
        server.run("ZADD", key, "1700000000000", "a", "1700000001000", "b");
    }
    user.open(server.adminLogin(), policy, "shop:orders");
    QVERIFY(waitUntil([&] { return user.shows("members") && user.window().isSettled(); }));
}

} // namespace scoreline
