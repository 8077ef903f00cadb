#pragma once

// The connection and the settings, which both programs take.

#include "app/options/command_line.h"
#include "models/keys/patterns/pattern_store.h"
#include "models/server/profiles/profile.h"
#include "models/workspace/recording_file.h"

namespace scoreline::app {

QList<Parameter> sharedParameters();

struct ConnectionChoice {
    /// True if --profile or any part of an address was given.
    bool isExplicit = false;
    /// A saved profile, or one without an id that represents the address. The latter allows writes.
    Profile profile;
    /// Used instead of the profile's saved secrets.
    Secrets secrets;
    /// Secrets from the environment, used for a saved secret that the keychain cannot provide.
    Secrets fallbackSecrets;
    std::chrono::milliseconds timeout = Login().timeout;
};

Result<Profile> profileNamed(const QString& name);

/// What --read-only and --scope ask for.
Policy restrictionsIn(const Arguments& arguments);

/// With --askpass, this reads the password from the terminal. It takes the secrets out of the environment, so
/// that no child inherits them, and warns on standard error of TLS that is not verified.
Result<ConnectionChoice> chooseConnection(const Arguments& arguments);

/// What --unit, --role and --record say about all keys.
Result<Pattern> settingsIn(const Arguments& arguments);

/// What --recording and --at ask for. nullopt without --recording.
Result<std::optional<workspace::RecordingFile>> chooseRecording(const Arguments& arguments);

/// Applies the settings from the options and from --patterns to `patterns`.
Result<Done> applySettings(const Arguments& arguments, PatternStore& patterns);

} // namespace scoreline::app
