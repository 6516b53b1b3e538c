// Wine 8 lacks the socket options by which Node asks for TCP keep-alive, so each fetch would fail.
process.binding('tcp_wrap').TCP.prototype.setKeepAlive = () => 0;
