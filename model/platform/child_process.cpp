#include "child_process.h"

namespace qs::platform {

ChildProcess::ChildProcess()
{
    connect(&m_process, &QProcess::readyReadStandardOutput, this, &ChildProcess::outputReady);
    connect(&m_process, &QProcess::finished, this, &ChildProcess::ended);
}

ChildProcess::~ChildProcess()
{
    m_process.disconnect(this);
    kill();
}

bool ChildProcess::start(const Options &options)
{
    m_process.setProcessEnvironment(options.environment);
    m_process.setWorkingDirectory(options.workingFolder);
    if (options.channels == Channels::StandardOutput) {
        m_process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        m_process.setStandardInputFile(QProcess::nullDevice());
    } else if (options.channels != Channels::PrivatePipes) {
        m_process.setProcessChannelMode(QProcess::ForwardedChannels);
        m_process.setInputChannelMode(QProcess::ForwardedInputChannel);
    }
    return startInGroup(options);
}

void ChildProcess::waitForEnd(std::chrono::milliseconds timeout)
{
    m_process.waitForFinished(static_cast<int>(timeout.count()));
}

} // namespace qs::platform
