#pragma once

#include "task.h"
#include "thumbnail.h"

#include <QListWidget>

namespace qs {

/// The presets under their stories, each with a picture of its run and what to look for in it.
class PresetList final : public QListWidget
{
    Q_OBJECT

public:
    PresetList();

    /// Shows only those that have all the words, and makes the first of them the current one.
    void search(const QString &words);
    void chooseCurrent();
    /// Empty for a heading, and until the preset has been simulated.
    const RunSketch &sketchAt(int row) const { return m_sketches.at(row); }
    bool isSketching() const { return m_sketcher.isBusy(); }

signals:
    void chosen(const QString &name);

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    void sketchFrom(int row);

    std::vector<RunSketch> m_sketches;
    Task m_sketcher;
};

} // namespace qs
