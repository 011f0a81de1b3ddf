"""What we rely on that other libraries do not promise, and a check at start-up that it is there.

Each entry is a library's function, and the names that its code must still use. That catches a method that we
override but is no longer called, and an attribute that we read but is no longer set. It cannot catch a name
whose meaning has changed: the upper bounds in pyproject.toml are for that.
"""

import inspect
import logging
from collections.abc import Iterator, Mapping
from pkgutil import resolve_name

logger = logging.getLogger(__name__)

DJANGO = {
    "django.core.handlers.asgi:ASGIHandler.__init__": "load_middleware is_async",
    "django.core.handlers.asgi:ASGIHandler.run_get_response": "get_response_async",
    "django.core.handlers.base:BaseHandler.get_response": "_middleware_chain",
}

DAPHNE = {
    # daphne_server
    "daphne.server:Server.run": "connections http_factory ws_factory listen_success "
    "application_checker timeout_checker kill_all_applications",
    "daphne.server:Server.create_application": "application_instance handle_reply",
    "daphne.server:Server.protocol_disconnected": "disconnected",
    "daphne.server:Server.application_checker": "connections",
    "daphne.server:Server.timeout_checker": "check_timeouts",
    "twisted.internet.abstract:FileDescriptor.doWrite": "dataBuffer offset _tempDataLen resumeProducing",
    "twisted.internet.tcp:Port.doRead": "numberAccepts",
    # http_protocol
    "daphne.http_protocol:HTTPFactory.buildProtocol": "requestFactory",
    "daphne.http_protocol:WebRequest.__init__": "server channel",
    "daphne.http_protocol:WebRequest.process": "create_application protocol_disconnected transport content",
    "twisted.web.http:Request.__init__": "parsePOSTFormSubmission",
    "twisted.web.http:HTTPChannel.allHeadersReceived": "requests gotLength",
    "twisted.protocols.basic:LineReceiver.dataReceived": "_buffer",
    "twisted.web.http:Request.write": "sentLength",
    "twisted.web.http:HTTPChannel.allContentReceived": "requestReceived",
    "twisted.web.http:HTTPChannel._maybeChooseTransferDecoder": "handleContentChunk",
    # socket_protocol
    "daphne.ws_protocol:WebSocketProtocol.onConnect": "create_application request clean_headers",
    "autobahn.websocket.protocol:WebSocketProtocol._connectionMade": "CONFIG_ATTRS state STATE_CONNECTING",
    "autobahn.websocket.protocol:WebSocketProtocol.dropConnection": "abort is_closed",
    # live.realtime.fast_send
    "autobahn.websocket.protocol:WebSocketProtocol.sendMessage": "state STATE_OPEN _perMessageCompress",
    "twisted.internet.abstract:FileDescriptor.write": "connected _maybePauseProducer",
    "twisted.internet.abstract:FileDescriptor._maybePauseProducer": "producer producerPaused "
    "_isSendBufferFull pauseProducing",
    "twisted.internet.tcp:Connection.getHandle": "socket",
}

PSYCOPG = {"psycopg:Connection.wait": "timeout _WaitTimeout"}

NO_FALLBACK = {
    # schema
    "django.db.migrations.executor:MigrationExecutor.migration_plan": "loader applied_migrations",
    "django.db.migrations.executor:MigrationExecutor.apply_migration": "progress_callback apply_success",
    "django.db.migrations.loader:MigrationLoader.build_graph": "disk_migrations applied_migrations graph",
    "django.db.migrations.recorder:MigrationRecorder.record_applied": "ensure_schema",
    "django.core.management.commands.migrate:Command.migration_progress_callback": "action apply_success",
    # admission and listeners
    "twisted.internet.tcp:Port.doRead": "factory buildProtocol makeConnection",
    "twisted.internet.tcp:Server.__init__": "server connected startReading",
    "twisted.internet.tcp:Connection._dataReceived": "protocol dataReceived",
    "twisted.web.http:_GenericHTTPChannelProtocol.dataReceived": "_channel",
    # Sign-in's limit for each place, which allauth has no setting for.
    "allauth.core.ratelimit:consume": "action key dry_run",
    "allauth.account.adapter:DefaultAccountAdapter._get_login_attempts_cache_key": "username",
}


def missing(relied_on: Mapping[str, str]) -> Iterator[str]:
    for function, names in relied_on.items():
        try:
            code = inspect.unwrap(resolve_name(function)).__code__
        except (ImportError, AttributeError):
            yield f"{function} is gone"
            continue
        # A call's keywords are one constant, a tuple.
        keywords = [name for constant in code.co_consts if isinstance(constant, tuple) for name in constant]
        used = [*code.co_names, *code.co_varnames, *code.co_consts, *keywords]
        yield from (f"{function} no longer uses {name}" for name in names.split() if name not in used)


def check(relied_on: Mapping[str, str], *, otherwise: str) -> bool:
    if change := next(missing(relied_on), None):
        logger.warning("%s, because a library has changed: %s.", otherwise, change)
    return change is None
