#pragma once

#include "models/training/practice/practice_server.h"
#include "models/training/practice/shop.h"
#include "tests/support/test_server.h"

namespace scoreline {

using namespace training;

/// The practice server with its shop, run from this program. The shop logs in as the administrator, so all
/// that the application user sends is the window's.
class ShopFloor {
public:
    ShopFloor()
    {
        must(server.start());
        shop.emplace(server.adminLogin());
        must(shop->reset());
    }

    /// The shop's key that gives this view the most to show.
    static QByteArray keyFor(const QString& view)
    {
        const QHash<QString, QByteArray> keys{{"window", shop::limiterKey(shop::greedyUser)},
                                              {"jobs", shop::scheduler},
                                              {"failures", shop::scheduler},
                                              {"schedules", shop::scheduler},
                                              {"workers", shop::scheduler},
                                              {"sweep", shop::expiryIndex}};
        return keys.value(view, shop::orderIndex);
    }

    PracticeServer server;
    std::optional<Shop> shop;
};

} // namespace scoreline
