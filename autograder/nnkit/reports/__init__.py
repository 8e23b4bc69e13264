"""Grades as pages, exports, uploads and terminal text."""
