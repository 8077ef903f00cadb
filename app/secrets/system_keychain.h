#pragma once

#include "models/server/profiles/passwords.h"

namespace scoreline::app {

/// The operating system's keychain, through QtKeychain, with its plain-text fallback off.
class SystemKeychain final : public Keychain {
public:
    Task<std::optional<QByteArray>> read(QString entry) override;
    Task<Done> write(QString entry, QByteArray secret) override;
    Task<Done> erase(QString entry) override;
};

} // namespace scoreline::app
