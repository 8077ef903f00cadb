scoreline_precompile(core_headers LIBRARIES Qt6::Core tl::expected HEADERS
    <QCoreApplication> <QDateTime> <QDeadlineTimer> <QDir> <QHash> <QJsonArray> <QJsonDocument> <QJsonObject>
    <QRegularExpression> <QSet> <QTimer> <coroutine> <ranges> <stop_token> <tl/expected.hpp>)
set(SCORELINE_PRECOMPILED core_headers)

scoreline_group(base LIBRARIES Qt6::Sql PkgConfig::rapidjson PkgConfig::compression msgpack protozero)
target_include_directories(scoreline_base PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(scoreline_base PUBLIC SCORELINE_VERSION="${PROJECT_VERSION}")
target_link_libraries(scoreline_base PUBLIC Qt6::Core tl::expected)

scoreline_group(server USES base LIBRARIES Qt6::Network PkgConfig::hiredis PkgConfig::packed_formats)
scoreline_embed(scoreline_server scripts lua/*.lua)

scoreline_group(keys USES server LIBRARIES Qt6::Sql)
scoreline_embed(scoreline_keys patterns resources/patterns/*.json)

scoreline_group(limiters USES keys LIBRARIES Qt6::Network)
scoreline_group(queues USES keys LIBRARIES Qt6::Network protozero)
scoreline_group(history USES keys LIBRARIES Qt6::Sql)
scoreline_group(traces USES keys LIBRARIES protozero PkgConfig::compression)
scoreline_group(indexes USES history LIBRARIES Qt6::Sql)
scoreline_group(health USES limiters queues indexes)

scoreline_group(training USES health traces LIBRARIES Qt6::Network)
scoreline_embed(scoreline_training labs resources/labs/*.json)

scoreline_group(workspace USES training)

scoreline_optimise_lightly(scoreline_health scoreline_training scoreline_workspace)
