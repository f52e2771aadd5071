"""Distributions over hidden structure: tag sequences, dependency trees and phrases."""
