scoreline_sources(core_sources core)
add_library(scoreline_core STATIC ${core_sources})
target_include_directories(scoreline_core PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(scoreline_core PUBLIC SCORELINE_VERSION="${PROJECT_VERSION}")
target_link_libraries(scoreline_core PUBLIC Qt6::Core tl::expected)
target_precompile_headers(scoreline_core PRIVATE
    <QCoreApplication> <QDateTime> <QHash> <QJsonObject> <QTimer> <coroutine> <tl/expected.hpp>)
scoreline_source_target(scoreline_core scoreline_core)

scoreline_sources(redis_sources redis)
add_library(scoreline_redis STATIC ${redis_sources})
target_link_libraries(scoreline_redis PUBLIC scoreline_core PRIVATE Qt6::Network PkgConfig::hiredis)
scoreline_source_target(scoreline_redis scoreline_core)

scoreline_sources(subject_sources
    edits history jobs keys patterns practice profiles retention session store timeline transfer window)
add_library(scoreline_models STATIC ${subject_sources})
target_link_libraries(scoreline_models PUBLIC scoreline_redis PRIVATE Qt6::Network Qt6::Sql)
scoreline_source_target(scoreline_models scoreline_core)
scoreline_embed(scoreline_models model_files lua/*.lua resources/patterns/*.json)
