#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What the paths of task files say: IDs, splits, and where the solutions are.
namespace arcbatt::io {

struct TaskPath {
  std::string path;
  std::string name;  ///< The ID of its task, if it holds one: its stem, or its folder's name.
};

/// The files that these files and folders stand for. Throws `InputError`.
std::vector<TaskPath> find_task_files(const std::vector<std::string>& arguments);

/// Whether it is eight hexadecimal digits, as ARC-AGI's IDs are.
bool is_arc_id(std::string_view name);

/// The split that a folder or a bundle's group stands for, or empty.
std::string split_named(const std::string& name);

/// Kaggle's files say their split in their names, and ARC-AGI's repositories in their folders'.
std::string split_of_file(const std::string& path);

/// Where Kaggle keeps the solutions of a challenges file, if they are there.
std::optional<std::string> solutions_beside(const std::string& challenges);

/// Whether a file that cannot be parsed seems to be one task.
bool seems_one_task(const std::string& path, std::string_view text);

}  // namespace arcbatt::io
