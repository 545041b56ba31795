"""The course around the lessons: quizzes, exercise checks, launching, grading and export."""
